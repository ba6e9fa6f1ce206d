async fn flush() {}

async fn send(page: [u8; 1500]) -> u8 {
    flush().await;
    page[0]
}

async fn reply() -> u8 {
    send([1; 1500]).await
}

fn main() {
    println!("{} bytes", size_of_val(&reply()));
}
