async fn countdown(name: char, mut left: u32) {
    while left > 0 {
        println!("{name}: {left}");
        tokio::task::yield_now().await;
        left -= 1;
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    for task in [tokio::spawn(countdown('a', 3)), tokio::spawn(countdown('b', 2))] {
        task.await.unwrap();
    }
}
